FROM python:3.11-slim

# Kernels are compiled for any x86-64 or Arm processor, so the image's cache fits every host.
ENV ROUNDWISE_HOME=/data \
    NUMBA_CACHE_DIR=/var/cache/roundwise \
    NUMBA_CPU_NAME=generic \
    PYTHONUNBUFFERED=1

COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.txt /source \
    && rm -r /source \
    && useradd --create-home --uid 1000 roundwise \
    && install --directory --owner roundwise "$ROUNDWISE_HOME" "$NUMBA_CACHE_DIR"

USER roundwise
WORKDIR /home/roundwise
RUN python -m roundwise.app.warm

VOLUME /data
EXPOSE 8501
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
    CMD python -c "import os, urllib.request as r; r.urlopen('/'.join(filter(None, ['http://127.0.0.1:8501', os.environ.get('ROUNDWISE_BASE_PATH', '').strip('/'), '_stcore/health'])))"
CMD ["roundwise", "--host", "0.0.0.0", "--port", "8501", "--no-browser"]

import pytest
import streamlit as st


@pytest.fixture(autouse=True)
def no_cookies(monkeypatch):
    """Streamlit's test harness has no browser, and gives a mock for each cookie."""
    monkeypatch.setattr(type(st.context), "cookies", {})

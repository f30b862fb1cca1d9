"""The frame around every page: the server, page state, links, jobs and shared widgets."""

"""Turns runs into the scenes that the player draws. No Streamlit here."""

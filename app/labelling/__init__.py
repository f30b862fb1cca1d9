"""The page Label it live."""

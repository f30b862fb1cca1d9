"""Ways to keep (L + shift·I)⁻¹G up to date while rows of G arrive one at a time."""

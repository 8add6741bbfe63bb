"""The workbench: a local page that takes input, calls the API and shows what comes back."""

"""What is kept: run logs, records, surveys and exports."""

schema_version: "2022.05"
paths:
  - name: Made-up line
    id: sample
    characteristic_sections:
      - [0, 60, 0]
      - [300, 40, 5]
      - [600, 40, 0]

%YAML 1.2
---
schema: https://railtoolkit.org/schema/rolling-stock.json
schema_version: "2022.05"
trains:
  - name: Short goods
    id: goods
    formation: [engine, van]
vehicles:
  - name: Engine
    id: engine
    vehicle_type: traction unit
    power_type: diesel
    length: 15
    mass: 60
    mass_traction: 40
    speed_limit: 100
    rotation_mass: 1.3
    a_braking: -0.5
    tractive_effort: [[0, 100000], [50, 1e5], [100, 100000]]
  - name: Van
    id: van
    vehicle_type: freight
    length: 25
    mass: 20
    load_limit: 20
    speed_limit: 80
    rotation_mass: 1.1

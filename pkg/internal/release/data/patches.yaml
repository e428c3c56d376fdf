# Written by pkg/internal/release/generate. Do not edit.
v1.20.15 v1.21.14 v1.22.17 v1.23.17 v1.24.17 v1.25.16 v1.26.15 v1.27.16 v1.28.15 v1.29.15
  v1.30.14 v1.31.14 v1.32.13 v1.33.13 v1.34.13 v1.35.11 v1.36.7 v1.37.3

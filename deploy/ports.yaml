# The coordinator of compose.yaml extends one of these.
services:
  port:
    ports: ["127.0.0.1:7295:7295"]
  port-for-all:
    ports: ["7295:7295"]

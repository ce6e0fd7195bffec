apiVersion: v2
name: drover
description: Copies Kubernetes objects from one hub to many edge clusters. Can run the hub too.
type: application
version: 0.1.0-SNAPSHOT
appVersion: 0.1.0-SNAPSHOT

apiVersion: v2
name: shop
description: For HelmIT. It has one of each part that makes a real chart hard to ship.
version: 1.0.0

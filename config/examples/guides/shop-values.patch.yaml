# For an EdgeCluster: what sets this shop apart. See docs/guides/per-shop-settings.md.
metadata:
  labels: {shop: "417", size: small}
spec:
  valuesSecretName: shop-417

# Sends the release "shop" in the namespace "shop" to the edges in the region "eu", with the CRD in its chart's crds/.
apiVersion: drover.dev/v1alpha1
kind: Propagation
metadata:
  name: shop-release
spec:
  clusters:
    selector:
      matchLabels: {region: eu}
  objects:
    - helmRelease: shop/shop
    - kinds: [CustomResourceDefinition]
      names: [racks.shop.example.com]

image: web:1
# Adds a ConfigMap.
banner: ""
# Adds a ConfigMap in another namespace, which Helm leaves behind once the release has dropped it.
legacy: false

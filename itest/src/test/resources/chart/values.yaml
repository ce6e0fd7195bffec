image: web:1
# Adds a ConfigMap.
banner: ""

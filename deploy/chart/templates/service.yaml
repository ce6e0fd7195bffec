apiVersion: v1
kind: Service
metadata: {{- include "drover.metadata" (list . "drover" "") | nindent 2 }}
spec:
  selector: {{- include "drover.selector" (list . "drover") | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}

apiVersion: v1
kind: Service
metadata:
  name: shelfmatch-review
spec:
  selector:
    app.kubernetes.io/name: shelfmatch-review
  ports:
    - {name: http, port: 8464, targetPort: http}

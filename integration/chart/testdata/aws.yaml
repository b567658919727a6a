s3: {endpoint: "https://s3.eu-west-1.amazonaws.com", region: eu-west-1, bucket: pages, keysSecret: aws}
frontier:
  serviceAccountAnnotations: {a: b}
nats: {replicas: 1}
networkPolicy:
  frontierEgress: [{ports: [{port: 443}]}]

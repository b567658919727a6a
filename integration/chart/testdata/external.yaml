# The operator's own servers, with credential files.
nats:
  url: tls://nats.example:4222
  replicas: 1
  credentialsSecret: nats-users
  tls: {caSecret: authority, clientSecret: client}
s3: {endpoint: "https://s3.example", prefix: crawl, caSecret: authority, credentialsFileSecret: aws}
networkPolicy:
  natsEgress: [{to: [{ipBlock: {cidr: 10.1.0.0/24}}], ports: [{port: 4222}]}]
  frontierEgress: [{to: [{ipBlock: {cidr: 10.2.0.0/24}}], ports: [{port: 443}]}]

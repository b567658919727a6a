# The included servers under a private authority, with one bucket.
nats:
  tls: {caSecret: authority, clientSecret: client, serverSecret: server}
s3: {bucket: pages, caSecret: authority}
seaweedfs: {tlsSecret: server}

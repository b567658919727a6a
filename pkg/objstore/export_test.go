package objstore

// OpenS3WithoutProbe lets a test use a server that never answers.
func OpenS3WithoutProbe(config S3Config) (Store, error) { return newS3Store(config) }

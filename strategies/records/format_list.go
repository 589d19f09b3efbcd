package records

// logFormats holds the formats other than CSV.
var logFormats []logFormat

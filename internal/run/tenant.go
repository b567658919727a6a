package run

import "strings"

// TenantRule says what ValidTenant asks for.
const TenantRule = "a tenant is 1 to 20 of a-z, 0-9 and -"

// ValidTenant says whether a tenant's name fits in a bucket's.
func ValidTenant(name string) bool {
	return name != "" && len(name) <= 20 && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

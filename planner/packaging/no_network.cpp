// Stands in for libgit2 1.5's network back ends in the static build. The linker then leaves out TLS,
// SSH and Kerberos, and start-up no longer loads every certificate of the system.
#include <netdb.h>

#include <cerrno>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are libgit2's and the linker's.
extern "C" {

int git_mbedtls_stream_global_init() { return 0; }
int git_transport_ssh_global_init() { return 0; }
int git_mbedtls_stream_new() { return -1; }
int git_mbedtls_stream_wrap() { return -1; }
int git_mbedtls__set_cert_location() { return -1; }
int git_smart_subtransport_ssh() { return -1; }
int git_http_auth_negotiate() { return -1; }

// In a static program, glibc's own would load the name services of whatever system it runs on.
int __wrap_getaddrinfo() { return EAI_FAIL; }
int __wrap_getpwuid_r() { return ENOENT; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

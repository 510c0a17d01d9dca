// Stands in for the network back ends of Debian's libgit2 1.5. A static link then leaves out TLS, SSH and Kerberos,
// and start-up no longer loads every certificate of the system.

// NOLINTBEGIN(bugprone-reserved-identifier): the names are libgit2's.
extern "C" {

int git_mbedtls_stream_global_init() { return 0; }
int git_transport_ssh_global_init() { return 0; }
int git_mbedtls_stream_new() { return -1; }
int git_mbedtls_stream_wrap() { return -1; }
int git_mbedtls__set_cert_location() { return -1; }
int git_smart_subtransport_ssh() { return -1; }
int git_http_auth_negotiate() { return -1; }
}
// NOLINTEND(bugprone-reserved-identifier)

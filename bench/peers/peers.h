#include <stddef.h>
#include <stdint.h>

#include <intel-ipsec-mb.h>

// Each peer hashes the messages repeatedly in one call, so that the cost of cgo
// does not count against it. The digest size selects the hash.
typedef struct {
	uint8_t *data; // the messages, joined
	size_t *lengths, count;
	uint8_t *key; // 64 bytes, padded with zeros, for HMAC-SHA-256; or NULL
	uint8_t *out;
	size_t digest_size;
} work;

void run_openssl(const work *w, long times);

enum { MANAGER_SSE, MANAGER_AVX, MANAGER_AVX2, MANAGER_AVX512, MANAGERS };
enum { API_JOB, API_DIRECT, API_BURST };

// new_manager returns NULL if this CPU cannot run that manager.
IMB_MGR *new_manager(int kind, int no_sha);
void run_ipsec(IMB_MGR *m, int api, const work *w, long times);

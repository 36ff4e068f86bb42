// The deprecated low-level calls are OpenSSL's fastest: EVP adds a lookup and an
// allocation to each hash.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include "peers.h"

static SHA256_CTX keyed(const uint8_t *key, uint8_t pad) {
	uint8_t block[64];
	for (int i = 0; i < 64; i++) block[i] = key[i] ^ pad;
	SHA256_CTX c;
	SHA256_Init(&c);
	SHA256_Update(&c, block, sizeof block);
	return c;
}

#define ONE_SHOT(name, context) \
	{ context c; name##_Init(&c); name##_Update(&c, msg, n); name##_Final(out, &c); }

void run_openssl(const work *w, long times) {
	SHA256_CTX inner, outer;
	if (w->key) inner = keyed(w->key, 0x36), outer = keyed(w->key, 0x5c);
	while (times--) {
		const uint8_t *msg = w->data;
		for (size_t i = 0; i < w->count; msg += w->lengths[i++]) {
			uint8_t *out = w->out + i * w->digest_size;
			size_t n = w->lengths[i];
			if (w->key) {
				SHA256_CTX c = inner;
				SHA256_Update(&c, msg, n);
				SHA256_Final(out, &c);
				c = outer;
				SHA256_Update(&c, out, 32);
				SHA256_Final(out, &c);
			} else if (w->digest_size == 20) ONE_SHOT(SHA1, SHA_CTX)
			else if (w->digest_size == 32) ONE_SHOT(SHA256, SHA256_CTX)
			else ONE_SHOT(SHA512, SHA512_CTX)
		}
	}
}

#include "peers.h"

IMB_MGR *new_manager(int kind, int no_sha) {
	static void (*const init[])(IMB_MGR *) = {init_mb_mgr_sse, init_mb_mgr_avx, init_mb_mgr_avx2, init_mb_mgr_avx512};
	static const uint64_t needs[] = {IMB_CPUFLAGS_SSE, IMB_CPUFLAGS_AVX, IMB_CPUFLAGS_AVX2, IMB_CPUFLAGS_AVX512};
	if ((imb_get_feature_flags() & needs[kind]) != needs[kind]) return NULL;
	IMB_MGR *m = alloc_mb_mgr(no_sha ? IMB_FLAG_SHANI_OFF : 0);
	if (m) init[kind](m);
	return m;
}

static void absorb(IMB_MGR *m, const uint8_t *key, uint8_t pad, uint8_t *state) {
	uint8_t block[64];
	for (int i = 0; i < 64; i++) block[i] = key[i] ^ pad;
	IMB_SHA256_ONE_BLOCK(m, block, state);
}

void run_ipsec(IMB_MGR *m, int api, const work *w, long times) {
	_Alignas(16) uint8_t inner[32], outer[32];
	IMB_JOB same = {
		.cipher_mode = IMB_CIPHER_NULL,
		.cipher_direction = IMB_DIR_ENCRYPT,
		.chain_order = IMB_ORDER_HASH_CIPHER,
		.hash_alg = w->digest_size == 20 ? IMB_AUTH_SHA_1 : w->digest_size == 32 ? IMB_AUTH_SHA_256 : IMB_AUTH_SHA_512,
		.auth_tag_output_len_in_bytes = w->digest_size,
	};
	if (w->key) {
		absorb(m, w->key, 0x36, inner);
		absorb(m, w->key, 0x5c, outer);
		same.hash_alg = IMB_AUTH_HMAC_SHA_256;
		same.u.HMAC._hashed_auth_key_xor_ipad = inner;
		same.u.HMAC._hashed_auth_key_xor_opad = outer;
	}
	// The fields that all jobs share are set once, outside the loop.
	IMB_JOB burst[IMB_MAX_BURST_SIZE];
	if (api == API_BURST) for (int i = 0; i < IMB_MAX_BURST_SIZE; i++) burst[i] = same;
	if (api == API_JOB) for (int i = 0; i < IMB_MAX_JOBS; i++) m->jobs[i] = same;
	hash_fn_t direct = w->digest_size == 20 ? m->sha1 : w->digest_size == 32 ? m->sha256 : m->sha512;

	while (times--) {
		const uint8_t *msg = w->data;
		size_t queued = 0;
		for (size_t i = 0; i < w->count; msg += w->lengths[i++]) {
			uint8_t *out = w->out + i * w->digest_size;
			if (api == API_DIRECT) {
				direct(msg, w->lengths[i], out);
				continue;
			}
			IMB_JOB *job = api == API_JOB ? IMB_GET_NEXT_JOB(m) : &burst[queued++];
			job->src = msg;
			job->msg_len_to_hash_in_bytes = w->lengths[i];
			job->auth_tag_output = out;
			if (api == API_JOB) {
				for (job = IMB_SUBMIT_JOB_NOCHECK(m); job; job = IMB_GET_COMPLETED_JOB(m)) {}
			} else if (queued == IMB_MAX_BURST_SIZE || i + 1 == w->count) {
				IMB_SUBMIT_HASH_BURST_NOCHECK(m, burst, queued, same.hash_alg);
				queued = 0;
			}
		}
		while (api == API_JOB && IMB_FLUSH_JOB(m)) {}
	}
}

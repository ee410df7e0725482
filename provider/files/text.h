/* A key for people to read: what `openssl pkey -text` prints. */
#ifndef TRELLIS_PROVIDER_FILES_TEXT_H
#define TRELLIS_PROVIDER_FILES_TEXT_H

#include <openssl/bio.h>

#include "provider/key.h"

/* Prints the public key, after the private one if asked. A failed write raises no error. */
bool text_print(BIO *out, const struct key *key, bool with_private);

#endif

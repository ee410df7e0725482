/* Prints the folder in which libcrypto looks for providers, for install.cmake. */
#include <stdio.h>
#include <stdlib.h>

#include <openssl/crypto.h>

int main(void)
{
    const char *folder = OPENSSL_info(OPENSSL_INFO_MODULES_DIR);

    return folder != NULL && fputs(folder, stdout) != EOF ? EXIT_SUCCESS : EXIT_FAILURE;
}

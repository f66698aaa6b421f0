// A stand-in for Doorstop: once Mono has started, it runs the preloader. Built
// with -DDOORSTOP_3 it reads the variables of that version.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#ifdef DOORSTOP_3
static const char *enable = "DOORSTOP_ENABLE", *yes = "TRUE", *target = "DOORSTOP_INVOKE_DLL_PATH", *entry = "*:Main";
#else
static const char *enable = "DOORSTOP_ENABLED", *yes = "1", *target = "DOORSTOP_TARGET_ASSEMBLY", *entry = "Doorstop.Entrypoint:Start";
#endif

static void *mono;

static void *find(void *library, const char *name) {
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return real(library, name);
}

#define MONO(name) ((void *(*)())find(mono, "mono_" #name))

static void *start_mono(const char *name, const char *version) {
    void *domain = MONO(jit_init_version)(name, version), *exception = NULL;
    void *assembly = MONO(domain_assembly_open)(domain, getenv(target));
    if (!assembly) return domain;
    void *method = MONO(method_desc_search_in_image)(MONO(method_desc_new)(entry, 1), MONO(assembly_get_image)(assembly));
    if (method) MONO(runtime_invoke)(method, NULL, NULL, &exception);
    return domain;
}

void *dlsym(void *library, const char *name) {
    if (strcmp(name, "mono_jit_init_version") != 0 || !getenv(enable) || strcmp(getenv(enable), yes) != 0 || !getenv(target))
        return find(library, name);
    mono = library;
    return start_mono;
}

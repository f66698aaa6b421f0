// The executable. Like Unity's, it finds Mono with dlopen and dlsym, which is
// where Doorstop steps in, and then runs UnityEngine.Engine.Run.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static void *mono;
static FILE *log_file;
static volatile sig_atomic_t quit;

#define MONO(result, name) ((result(*)())dlsym(mono, "mono_" #name))

static void on_signal(int number) { quit = number; }
static int quit_requested(void) { return quit != 0; }

static void write_log(void *text) {
    char *utf8 = MONO(char *, string_to_utf8)(text);
    fputs(utf8, log_file);
    fflush(log_file);
    MONO(void, free)(utf8);
}

int main(int argc, char **argv) {
    log_file = stdout;
    for (int i = 1; i + 1 < argc; i++) {
        if (strcasecmp(argv[i], "-logFile") == 0 && !(log_file = fopen(argv[i + 1], "w"))) {
            perror(argv[i + 1]);
            return 1;
        }
    }
    char stem[PATH_MAX] = "", *managed, *engine;
    if (readlink("/proc/self/exe", stem, sizeof stem - 1) < 0) return 1;
    *strrchr(stem, '.') = 0;
    if (asprintf(&managed, "%s_Data/Managed", stem) < 0 || asprintf(&engine, "%s/UnityEngine.CoreModule.dll", managed) < 0) return 1;
    fprintf(log_file, "Mono path[0] = '%s'\n", managed);
    fflush(log_file);

    // Debian's default, hybrid suspension, does not work with the Boehm collector that Unity uses.
    setenv("MONO_THREADS_SUSPEND", "preemptive", 1);
    if (!(mono = dlopen("libmonoboehm-2.0.so.1", RTLD_NOW | RTLD_GLOBAL))) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    signal(SIGINT, on_signal);
    signal(SIGTERM, on_signal);
    MONO(void, set_dirs)(managed, "/etc");
    MONO(void, set_assemblies_path)(managed);
    MONO(void, config_parse)(NULL);
    void *domain = MONO(void *, jit_init_version)("Unity Root Domain", "v4.0.30319");
    MONO(int, runtime_set_main_args)(argc, argv);
    MONO(void, add_internal_call)("UnityEngine.UnityLogWriter::WriteStringToUnityLogImpl", write_log);
    MONO(void, add_internal_call)("UnityEngine.Engine::QuitRequested", quit_requested);

    // By name first: BepInEx has loaded a patched copy already.
    void *assembly = MONO(void *, assembly_loaded)(MONO(void *, assembly_name_new)("UnityEngine.CoreModule"));
    if (!assembly) assembly = MONO(void *, domain_assembly_open)(domain, engine);
    void *image = MONO(void *, assembly_get_image)(assembly), *exception = NULL;
    void *run = MONO(void *, class_get_method_from_name)(MONO(void *, class_from_name)(image, "UnityEngine", "Engine"), "Run", 0);
    MONO(void *, runtime_invoke)(run, NULL, NULL, &exception);
    if (exception) write_log(MONO(void *, object_to_string)(exception, NULL));
    // No finalizer runs, so what BepInEx has not flushed is lost, as in the game.
    _exit(exception != NULL);
}

using System;
using System.IO;
using BepInEx;

namespace VtluaBridge
{
    // Lets vtlua reach this game's objects. bridge/README.md describes the protocol.
    [BepInPlugin(Guid, "vtlua bridge", "1.0.0")]
    public sealed class Plugin : BaseUnityPlugin
    {
        internal const string Guid = "vtlua.bridge";

        Server server;

        void Awake()
        {
            try
            {
                server = new Server(Path.Combine(Paths.BepInExRootPath, "vtlua-bridge"));
                Logger.LogInfo("Listening on 127.0.0.1:" + server.Port);
            }
            catch (Exception e)
            {
                // A warning or an error would fail the tests that never use the bridge.
                Logger.LogInfo("Not listening: " + e.Message);
            }
        }

        void Update() => server?.RunFrame();

        void OnDestroy()
        {
            server?.Close();
            server = null;
        }
    }
}

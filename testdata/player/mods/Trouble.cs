// A mod that makes trouble for the bridge of its own game.
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Text;
using System.Threading;
using BepInEx;
using BepInEx.Bootstrap;

[BepInPlugin("zz.trouble", "Trouble", "1.0.0")]
public class Trouble : BaseUnityPlugin
{
    internal static int changed;
    static string frozenUntil = null;
    internal static volatile string heard;

    static string AddressFile => Path.Combine(Paths.BepInExRootPath, "vtlua-bridge", Process.GetCurrentProcess().Id + ".json");
    static string[] Address => File.ReadAllText(AddressFile).Split(':', ',', '"');

    void Awake() => new Terminal.ConsoleCommand("spoil_token", "", args =>
    {
        File.WriteAllText(AddressFile, File.ReadAllText(AddressFile).Replace(Address[8], "wrong"));
        args.Context.AddString("OK");
    });

    void LateUpdate()
    {
        while (frozenUntil != null && !File.Exists(frozenUntil)) Thread.Sleep(5);
    }

    static void ChangeAndLoseTheReply()
    {
        changed++;
        UnityEngine.Debug.Log("changed " + changed);
        DestroyImmediate(Chainloader.PluginInfos["vtlua.bridge"].Instance);
    }

    // Sends the text as another program would, and keeps all that comes back until the bridge hangs up.
    static void Send(string text)
    {
        heard = null;
        var socket = new TcpClient();
        socket.Connect(IPAddress.Loopback, int.Parse(Address[3]));
        byte[] bytes = Encoding.UTF8.GetBytes(text.Replace("TOKEN", Address[8]));
        new Thread(() =>
        {
            var lines = new StringBuilder();
            try
            {
                var reader = new StreamReader(socket.GetStream());
                socket.GetStream().Write(bytes, 0, bytes.Length);
                for (string line; (line = reader.ReadLine()) != null;) lines.AppendLine(line);
            }
            catch (IOException) { }
            heard = lines.ToString();
        }) { IsBackground = true }.Start();
    }

    static StreamWriter Greet()
    {
        var writer = new StreamWriter(new TcpClient("127.0.0.1", int.Parse(Address[3])).GetStream()) { AutoFlush = true };
        writer.WriteLine("{\"id\":1,\"token\":\"" + Address[8] + "\"}");
        return writer;
    }

    // Within one request, so that the bridge finds both together, as it does after a freeze.
    static void SendAndHangUp(StreamWriter greeted, string text)
    {
        new StreamReader(greeted.BaseStream).ReadLine();
        greeted.Write(text);
        greeted.Close();
    }

    static TcpClient[] ConnectAndSayNothing(int count) =>
        System.Array.ConvertAll(new int[count], _ => new TcpClient("127.0.0.1", int.Parse(Address[3])));
}

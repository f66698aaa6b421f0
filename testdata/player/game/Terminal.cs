using System.Collections.Generic;
using System.Runtime.CompilerServices;
using UnityEngine;

public abstract class Terminal : MonoBehaviour
{
    public delegate void ConsoleEvent(ConsoleEventArgs args);
    public delegate List<string> ConsoleOptionsFetcher();

    public static readonly Dictionary<string, ConsoleCommand> commands = new Dictionary<string, ConsoleCommand>();
    public static bool m_cheat, m_cheatsConfirmed;
    protected string m_lastLine;

    public class ConsoleEventArgs
    {
        public string[] Args;
        public Terminal Context;
    }

    public class ConsoleCommand
    {
        public string Command, Description;
        public bool IsCheat;
        internal ConsoleEvent action;

        public ConsoleCommand(string command, string description, ConsoleEvent action, bool isCheat = false,
            bool isNetwork = false, bool onlyServer = false, bool isSecret = false, bool allowInDevBuild = false,
            bool hideBehindDevCommands = false, ConsoleOptionsFetcher optionsFetcher = null,
            bool alwaysRefreshTabOptions = false, bool remoteCommand = false, bool onlyAdmin = false)
        {
            commands[command.ToLowerInvariant()] = this;
            Command = command;
            Description = description;
            IsCheat = isCheat;
            this.action = action;
        }
    }

    protected static void InitTerminal()
    {
        new ConsoleCommand("devcommands", "enables cheats", args => args.Context.AddString($"Dev commands: {m_cheat = !m_cheat}"));
        new ConsoleCommand("confirmcheats", "allows cheats in this world", args => m_cheatsConfirmed = true);
        new ConsoleCommand("setkey", "[name]", args => ZoneSystem.instance.SetGlobalKey(args.Args[1]), isCheat: true);
        new ConsoleCommand("listkeys", "lists the global keys", args => ZoneSystem.instance.GetGlobalKeys().ForEach(args.Context.AddString), isCheat: true);
    }

    // A dedicated server says nothing about a command that it does not know.
    public void TryRunCommand(string text, bool silentFail = false, bool skipAllowedCheck = false)
    {
        var words = text.Split(' ');
        if (!commands.TryGetValue(words[0].ToLowerInvariant(), out var command)) return;
        if (command.IsCheat && !m_cheat && !skipAllowedCheck) AddString($"'{words[0]}' is not valid in the current context.");
        else command.action(new ConsoleEventArgs { Args = words, Context = this });
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    public void AddString(string text) => m_lastLine = text;
}

public class Console : Terminal
{
    public static Console instance { get; private set; }

    void Awake()
    {
        instance = this;
        InitTerminal();
    }
}

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Net;
using System.Net.Sockets;
using System.Security.Cryptography;

namespace VtluaBridge
{
    // Listens on loopback. It has no thread: the game thread asks the sockets once a
    // frame, so a request reaches the game with no hand-over, and nothing can delay a quit.
    sealed class Server
    {
        const int MaxConnections = 16;

        readonly Socket listener = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
        readonly List<Session> sessions = new List<Session>();
        readonly Stopwatch frame = new Stopwatch();
        readonly string token, addressFile;

        public int Port => ((IPEndPoint)listener.LocalEndPoint).Port;

        // vtlua makes the folder, readable by the user alone. One made here would not be.
        public Server(string folder)
        {
            if (!Directory.Exists(folder))
                throw new IOException(folder + " is missing; `vtlua setup --bridge` makes it");
            var random = new byte[24];
            using (var source = RandomNumberGenerator.Create())
                source.GetBytes(random);
            token = Convert.ToBase64String(random);
            listener.Bind(new IPEndPoint(IPAddress.Loopback, 0));
            listener.Listen(MaxConnections);
            listener.Blocking = false;
            addressFile = Path.Combine(folder, Process.GetCurrentProcess().Id + ".json");
            File.WriteAllText(addressFile, Json.Write(new Map { ["port"] = Port, ["token"] = token }));
        }

        public void RunFrame()
        {
            double seconds = frame.Elapsed.TotalSeconds;
            frame.Restart();
            Accept();
            // A request can run any code, also the plugin's own Close.
            for (int i = sessions.Count - 1; i >= 0 && i < sessions.Count; i--)
            {
                Session session = sessions[i];
                if (!session.RunFrame(seconds, frame))
                    Drop(session);
            }
        }

        void Accept()
        {
            try
            {
                if (!listener.Poll(0, SelectMode.SelectRead))
                    return;
                sessions.Add(new Session(new Connection(listener.Accept()), token));
            }
            catch (SocketException)
            {
                return; // the peer has gone already
            }
            // Connections that never give the token cannot keep vtlua out.
            if (sessions.Count > MaxConnections)
                Drop(sessions.Find(session => !session.Greeted));
        }

        void Drop(Session session)
        {
            session.Close();
            sessions.Remove(session);
        }

        public void Close()
        {
            while (sessions.Count > 0)
                Drop(sessions[0]);
            listener.Close();
            if (File.Exists(addressFile))
                File.Delete(addressFile);
        }
    }
}

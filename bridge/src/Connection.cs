using System;
using System.IO;
using System.Net.Sockets;
using System.Text;

namespace VtluaBridge
{
    // Lines over a socket that never blocks the game thread. A closed peer is an IOException.
    sealed class Connection
    {
        readonly Socket socket;
        byte[] input = new byte[4096], output = new byte[0];
        int received, searched, sent;

        public Connection(Socket socket)
        {
            this.socket = socket;
            socket.Blocking = false;
            socket.NoDelay = true;
        }

        // The next line, or null if none has come within the time.
        public string ReadLine(int maxBytes, int waitMicroseconds)
        {
            int end;
            while ((end = Array.IndexOf(input, (byte)'\n', searched, received - searched)) < 0)
            {
                if ((searched = received) > maxBytes)
                    throw new IOException("the line is too long");
                if (!socket.Poll(waitMicroseconds, SelectMode.SelectRead))
                    return null;
                Receive();
                waitMicroseconds = 0;
            }
            string line = Encoding.UTF8.GetString(input, 0, end);
            Buffer.BlockCopy(input, end + 1, input, 0, received -= end + 1);
            searched = 0;
            return line;
        }

        // Whether the peer has closed, and has sent nothing that is still unread.
        public bool Abandoned => received == 0 && socket.Poll(0, SelectMode.SelectRead) && socket.Available == 0;

        void Receive()
        {
            if (received == input.Length)
                Array.Resize(ref input, 2 * received);
            int count = socket.Receive(input, received, input.Length - received, SocketFlags.None);
            if (count == 0)
                throw new IOException("the peer has closed");
            received += count;
        }

        // Only once Flush has returned true.
        public void WriteLine(string line)
        {
            output = Encoding.UTF8.GetBytes(line + "\n");
            sent = 0;
            Flush();
        }

        // Sends what the socket takes now, and says whether that was all.
        public bool Flush()
        {
            while (sent < output.Length)
            {
                int count = socket.Send(output, sent, Math.Min(output.Length - sent, 1 << 16), SocketFlags.None, out SocketError error);
                if (error == SocketError.WouldBlock)
                    return false;
                if (error != SocketError.Success)
                    throw new IOException(error.ToString());
                sent += count;
            }
            return true;
        }

        public void Close() => socket.Close();
    }
}

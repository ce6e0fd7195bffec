package dev.drover.kube.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.NetSocket;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A proxy on loopback. It carries every connection to one port there, whichever address it is asked for. */
public final class StubProxy {
    private static final Pattern LOGIN = Pattern.compile("(?i)proxy-authorization: Basic (\\S+)");

    /** What each client asked for: "host:port user:password". */
    public final List<String> asked = new CopyOnWriteArrayList<>();
    /** The client's side of each tunnel. */
    final List<NetSocket> tunnels = new CopyOnWriteArrayList<>();

    public volatile String status = "200 OK";

    private final Vertx vertx;
    private final NetClient upstream;
    private final int target;

    public StubProxy(Vertx vertx, int target) {
        this.vertx = vertx;
        this.upstream = vertx.createNetClient();
        this.target = target;
    }

    /** The scheme is http, https, socks5, or tcp for a load balancer. Returns the port. */
    public int listen(String scheme) {
        NetServerOptions options =
                new NetServerOptions().setSsl(scheme.equals("https")).setKeyCertOptions(StubApiServer.keys());
        return vertx.createNetServer(options)
                .exceptionHandler(refusedByTheClient -> {})
                .connectHandler(near -> {
                    switch (scheme) {
                        case "tcp" -> carry(near, Buffer.buffer());
                        case "socks5" -> near.handler(greeting -> greetSocks(near, greeting));
                        default -> near.handler(head -> connect(near, head.toString()));
                    }
                })
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .join()
                .actualPort();
    }

    private void connect(NetSocket near, String head) {
        Matcher login = LOGIN.matcher(head);
        asked.add(head.split(" ", 3)[1] + " "
                + (login.find() ? new String(Base64.getDecoder().decode(login.group(1)), StandardCharsets.UTF_8) : ""));
        Buffer answer = Buffer.buffer("HTTP/1.1 " + status + "\r\nContent-Length: 0\r\n\r\n");
        if (status.startsWith("200")) {
            carry(near, answer);
        } else {
            near.end(answer);
        }
    }

    private void greetSocks(NetSocket near, Buffer greeting) {
        if (greeting.getByte(greeting.length() - 1) != 2) {
            near.handler(request -> connectSocks(near, request, "")).write(bytes(5, 0));
            return;
        }
        near.handler(login -> {
                    int userEnd = 2 + login.getByte(1);
                    String both = login.getString(2, userEnd) + ":" + login.getString(userEnd + 1, login.length());
                    near.handler(request -> connectSocks(near, request, both)).write(bytes(1, 0));
                })
                .write(bytes(5, 2));
    }

    private void connectSocks(NetSocket near, Buffer request, String login) {
        int hostEnd = request.length() - 2;
        asked.add(request.getString(5, hostEnd) + ":" + request.getUnsignedShort(hostEnd) + " " + login);
        carry(near, bytes(5, 0, 0, 1, 0, 0, 0, 0, 0, 0));
    }

    private void carry(NetSocket near, Buffer answer) {
        near.pause();
        Future<NetSocket> connected = upstream.connect(target, "127.0.0.1");
        connected.onSuccess(far -> {
            tunnels.add(near);
            near.write(answer);
            near.pipeTo(far);
            far.pipeTo(near);
        });
    }

    private static Buffer bytes(int... values) {
        Buffer buffer = Buffer.buffer();
        for (int value : values) {
            buffer.appendByte((byte) value);
        }
        return buffer;
    }
}

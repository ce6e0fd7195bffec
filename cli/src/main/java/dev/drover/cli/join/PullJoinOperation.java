package dev.drover.cli.join;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.AgentAccount;
import dev.drover.cli.hub.AgentAccount.Token;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.EdgeClusterClient.Joined;
import dev.drover.cli.hub.GatewayAccountClient;
import dev.drover.cli.install.HubInstaller;
import dev.drover.core.DroverException;
import dev.drover.core.TransportType;
import dev.drover.pull.format.MailboxResources;
import java.util.Map;
import java.util.Optional;

/**
 * Registers an edge that has an agent: its EdgeCluster, its agent's token, and its mailbox unless it dials the gateway.
 * Without a token, the hub is left as it was.
 */
public record PullJoinOperation(BlockingKubeClient hub, String name, TransportType transport) {
    public record Result(Joined joined, Token token) {}

    public Result join(Map<String, String> labels, boolean rotate) {
        EdgeClusterClient edge = new EdgeClusterClient(hub, name);
        ObjectNode wanted = edge.manifest(labels);
        ObjectNode spec = wanted.putObject("spec");
        ObjectNode pull = spec.putObject("pull");
        if (transport == TransportType.GATEWAY) {
            new GatewayAccountClient(hub, name).requireNoUnmanagedObject();
            pull.put("gateway", true);
        } else {
            new HubInstaller(hub).requirePullMode();
            new AgentAccount(hub, name).requireNoUnmanagedObject();
        }

        Optional<ObjectNode> found = hub.find(edge.path());
        if (found.isEmpty()) {
            Token token = provisionOrUndo(edge.create(wanted), false, () -> {}, () -> hub.delete(edge.path()));
            return new Result(Joined.NEW, token);
        }
        ObjectNode known = found.get();
        if (known.path("metadata").has("deletionTimestamp")) {
            throw new DroverException("the EdgeCluster " + name + " is being deleted; join again when it is gone");
        }
        TransportType before = TransportType.of(known);
        if (before == transport) {
            edge.patch(wanted);
            return new Result(Joined.KNOWN, provision(known, rotate));
        }
        // The edge keeps its transport until its agent has all that the other one needs.
        spec.putNull("push");
        if (before == TransportType.GATEWAY) {
            pull.putNull("gateway");
        }
        Token token = provisionOrUndo(known, rotate, () -> edge.patch(wanted), () -> {});
        if (before.hasAgent()) {
            edge.deleteAccount(before, () -> {});
        } else {
            edge.deleteCredentials(known);
        }
        return new Result(Joined.SWITCHED, new Token(token.value(), token.revokedAnother() || before.hasAgent()));
    }

    private Token provisionOrUndo(ObjectNode edge, boolean rotate, Runnable finish, Runnable undo) {
        try {
            Token token = provision(edge, rotate);
            finish.run();
            return token;
        } catch (DroverException failure) {
            try {
                new EdgeClusterClient(hub, name).deleteAccount(transport, undo);
            } catch (DroverException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private Token provision(ObjectNode edge, boolean rotate) {
        String uid = edge.at("/metadata/uid").asText();
        if (transport == TransportType.GATEWAY) {
            return new GatewayAccountClient(hub, name).token(uid, rotate);
        }
        MailboxResources resources = new MailboxResources(name, uid);
        AgentAccount account = new AgentAccount(hub, name);
        account.createMailbox(resources);
        return account.token(resources, rotate);
    }
}

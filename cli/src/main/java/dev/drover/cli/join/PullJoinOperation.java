package dev.drover.cli.join;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.AgentAccount;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.EdgeClusterClient;
import dev.drover.cli.hub.MailboxProvisioner;
import dev.drover.cli.install.HubInstaller;
import dev.drover.cli.install.PullModeManifests;
import dev.drover.core.DroverException;
import dev.drover.pull.format.MailboxResources;
import java.util.Map;
import java.util.Optional;

/** Registers a pull edge. If its agent can get no credentials, the hub is left as it was. */
public record PullJoinOperation(BlockingKubeClient hub, String name) {
    public record Result(EdgeClusterClient.Joined joined, AgentAccount.Token token) {}

    public Result join(Map<String, String> labels, boolean rotate) {
        new PullModeManifests(new HubInstaller(hub)).requireInstalled();
        new AgentAccount(hub, name).requireNoStranger();

        EdgeClusterClient edge = new EdgeClusterClient(hub, name);
        ObjectNode wanted = edge.described(labels);
        ObjectNode spec = wanted.putObject("spec");
        spec.putObject("pull");

        Optional<ObjectNode> found = hub.find(edge.path());
        if (found.isEmpty()) {
            return new Result(
                    EdgeClusterClient.Joined.NEW, moveIn(edge.create(wanted), () -> {}, () -> hub.delete(edge.path())));
        }
        ObjectNode known = found.get();
        if (known.path("metadata").has("deletionTimestamp")) {
            throw new DroverException("the EdgeCluster " + name + " is being deleted; join again when it is gone");
        }
        if (EdgeClusterClient.hasAgent(known)) {
            edge.patch(wanted);
            return new Result(EdgeClusterClient.Joined.KNOWN, provide(known, rotate));
        }
        // The edge is served by push until its agent has all that it needs.
        spec.putNull("push");
        AgentAccount.Token token = moveIn(known, () -> edge.patch(wanted), () -> {});
        edge.dropCredentials(known);
        return new Result(EdgeClusterClient.Joined.SWITCHED, token);
    }

    private AgentAccount.Token moveIn(ObjectNode edge, Runnable finish, Runnable undo) {
        try {
            AgentAccount.Token token = provide(edge, false);
            finish.run();
            return token;
        } catch (DroverException failure) {
            try {
                new MailboxProvisioner(hub, name).end(undo);
            } catch (DroverException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private AgentAccount.Token provide(ObjectNode edge, boolean rotate) {
        MailboxResources resources =
                new MailboxResources(name, edge.at("/metadata/uid").asText());
        new MailboxProvisioner(hub, name).begin(resources);
        return new AgentAccount(hub, name).token(resources, rotate);
    }
}

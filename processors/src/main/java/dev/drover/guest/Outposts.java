package dev.drover.guest;

import dev.drover.edge.Credentials;
import dev.drover.hub.Hub;
import dev.drover.kube.Clients;
import dev.drover.kube.CredentialCommand;
import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.ObjectKey;
import dev.drover.model.Ticker;
import dev.drover.store.HubStore;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link Outpost} of each edge that a user's route has asked for. */
final class Outposts {
    private final Hub hub;
    private final Clients clients;
    private final Map<String, CredentialCommand> commands;
    private final Ticker ticker;
    private final Map<String, Outpost> outposts = new ConcurrentHashMap<>();

    /** Where credential commands find their edge's labels. */
    private final HubStore edges = new HubStore("", new Dialects(List.of()));

    Outposts(Hub hub, Clients clients, Map<String, CredentialCommand> commands, Ticker ticker) {
        this.hub = hub;
        this.clients = clients;
        this.commands = commands;
        this.ticker = ticker;
    }

    Outpost of(HubObject edgeCluster) {
        edges.put(edgeCluster);
        return outposts.computeIfAbsent(
                edgeCluster.key().name(),
                name -> new Outpost(hub, new Credentials(name, clients, commands, edges, () -> {}), ticker));
    }

    void forget(String edge) {
        Optional.ofNullable(outposts.remove(edge)).ifPresent(Outpost::close);
        edges.remove(ObjectKey.ofEdge(edge));
    }
}

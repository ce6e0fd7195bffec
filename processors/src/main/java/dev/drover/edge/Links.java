package dev.drover.edge;

import dev.drover.kube.Clients;
import dev.drover.kube.CredentialCommand;
import dev.drover.kube.Ledger;
import dev.drover.model.CopyKey;
import dev.drover.model.DroverException;
import dev.drover.model.Match;
import dev.drover.model.Order;
import dev.drover.store.Store;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The link to each edge that has an EdgeCluster. */
public final class Links implements AutoCloseable {
    private final Store store;
    private final Sponsor sponsor;
    private final Clients clients;
    private final Map<String, CredentialCommand> commands;
    private final Duration unreachableAfter;
    private final Map<String, Link> links = new ConcurrentHashMap<>();
    private final Commons commons = new Commons();

    public Links(
            Store store,
            Sponsor sponsor,
            Clients clients,
            Map<String, CredentialCommand> commands,
            Duration unreachableAfter) {
        this.store = store;
        this.sponsor = sponsor;
        this.clients = clients;
        this.commands = commands;
        this.unreachableAfter = unreachableAfter;
    }

    public Link open(String edge) {
        return links.computeIfAbsent(
                edge,
                name -> new Link(
                        this,
                        store,
                        name,
                        new Pulse(store.ticker(), unreachableAfter),
                        new EdgeWatches(store, name, commons)));
    }

    /** Ends the link to an edge, and says whether there was one. It touches nothing on the edge. */
    public boolean forget(String edge) {
        Optional<Link> link = Optional.ofNullable(links.remove(edge));
        link.ifPresent(Link::disconnect);
        return link.isPresent();
    }

    /** Asks for the kind of a copy to be noted and watched, and says whether that is a new request. */
    public boolean need(CopyKey copy, Order.Put put) {
        return find(copy.edge())
                .filter(link -> link.need(copy.object().kind(), new Ledger.Entry(put.version(), put.isCustom())))
                .isPresent();
    }

    Optional<Link> find(String edge) {
        return Optional.ofNullable(links.get(edge));
    }

    /** Two names for one cluster would each withdraw what the other delivers. */
    void refuseDuplicate(Link link, String servedBy) {
        if (link.identity().equals(sponsor.identity())) {
            throw new Unusable("Duplicate", "its kubeconfig points at the hub itself");
        }
        if (servedBy.isEmpty() || servedBy.equals(link.name())) {
            return;
        }
        Match other = sponsor.hasEdge(servedBy);
        boolean hasMoved = find(servedBy)
                .map(Link::identity)
                .filter(theirs -> !theirs.isEmpty() && !theirs.equals(link.identity()))
                .isPresent();
        if (other == Match.YES && !hasMoved) {
            throw new Unusable("Duplicate", "EdgeCluster " + servedBy + " already serves this cluster");
        }
        if (other == Match.UNKNOWN) {
            throw new DroverException("the ledger names another EdgeCluster, and the hub's are not all listed yet");
        }
    }

    Commons commons() {
        return commons;
    }

    Sponsor sponsor() {
        return sponsor;
    }

    Credentials credentials(String edge, Runnable beforeClosing) {
        return new Credentials(edge, clients, commands, store.hub(), beforeClosing);
    }

    @Override
    public void close() {
        links.values().forEach(Link::disconnect);
    }
}

package dev.drover.store;

import dev.drover.model.Choice;
import dev.drover.model.Claim;
import dev.drover.model.Document;
import dev.drover.model.HubObject;
import dev.drover.model.Policy;
import dev.drover.model.Site;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.placement.Placement;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Asks policies about one object's copy on one edge. */
final class Consultation implements Placement.Counsel {
    private final HubStore hub;
    private final Optional<Subject> subject;
    private final String edgeName;
    private final Function<Policy, Choice> choices;

    Consultation(HubStore hub, HubObject object, String edgeName, Function<Policy, Choice> choices) {
        this.hub = hub;
        this.subject = hub.subject(object);
        this.edgeName = edgeName;
        this.choices = choices;
    }

    @Override
    public Terms terms(Policy policy) {
        return subject.map(policy::terms).orElseGet(policy::terms);
    }

    @Override
    public Optional<List<Document>> changes(Policy policy, List<Claim> earlier) {
        Optional<Site> site = hub.edge(edgeName)
                .map(edge -> new Site(
                        edge, edge.valuesSecret().flatMap(hub::get).orElse(null), earlier, choices.apply(policy), hub));
        return subject.flatMap(each -> policy.changes(each, site));
    }
}

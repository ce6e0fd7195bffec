package dev.drover.api;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.HubObject;
import dev.drover.model.LabelSelector;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import dev.drover.model.Terms;
import dev.drover.placement.EdgeChooser;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A Propagation, as behaviour. */
record Propagation(
        ObjectKey key,
        LabelSelector edges,
        Optional<Integer> count,
        List<Rule> rules,
        Terms terms,
        List<Variation> overrides)
        implements Policy {

    static Propagation of(HubObject object) {
        JsonNode spec = object.content().tree().path("spec");
        return new Propagation(
                object.key(),
                LabelSelector.of(spec.at("/clusters/selector")),
                Optional.of(spec.at("/clusters/count"))
                        .filter(JsonNode::isNumber)
                        .map(JsonNode::asInt),
                spec.path("objects").valueStream().map(Rule::of).toList(),
                new Terms(
                        spec.path("onConflict").asText().equals("Adopt"),
                        Removal.parse(spec.path("onRemoval").asText(Removal.DELETE.word())),
                        spec.path("createOnly").asBoolean(),
                        spec.path("suspend").asBoolean()),
                spec.path("overrides").valueStream().map(Variation::of).toList());
    }

    @Override
    public Match selects(Subject subject) {
        Match match = Match.NO;
        for (Rule rule : rules) {
            match = match.or(subject.isGuarded() && !rule.isOutright() ? Match.NO : rule.test(subject));
        }
        return match;
    }

    @Override
    public boolean mightSelect(Resource resource) {
        return rules.stream().anyMatch(rule -> rule.admits(resource));
    }

    @Override
    public boolean mightSelect(Resource resource, ObjectKey object) {
        return rules.stream().anyMatch(rule -> rule.admits(resource) && rule.admits(object));
    }

    @Override
    public Optional<List<Document>> changes(Subject subject, Optional<Edge> edge) {
        List<Document> changes = new ArrayList<>();
        for (Variation override : overrides) {
            Match match = edge.map(each -> override.test(subject, each)).orElse(Match.UNKNOWN);
            if (match == Match.UNKNOWN) {
                return Optional.empty();
            }
            if (match == Match.YES) {
                changes.add(override.change());
            }
        }
        return Optional.of(changes);
    }

    @Override
    public Choice choose(Fleet fleet) {
        return EdgeChooser.choose(fleet, edges, count, key.name());
    }
}

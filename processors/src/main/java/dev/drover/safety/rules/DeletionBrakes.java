package dev.drover.safety.rules;

import dev.drover.core.MessageText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The {@link DeletionBrake} of the admins' copies, and one for each team's copies, as an immutable value. Each brake
 * counts and holds only the deletions of its owner.
 *
 * @param byOwner the brakes that are not {@link DeletionBrake#IDLE}, by the team's namespace or {@link #ADMINS}
 */
public record DeletionBrakes(Map<String, DeletionBrake> byOwner) {

    /** The owner of the copies that are no team's. */
    public static final String ADMINS = "";

    public static final DeletionBrakes IDLE = new DeletionBrakes(Map.of());

    public DeletionBrakes {
        byOwner = byOwner.entrySet().stream()
                .filter(each -> !each.getValue().equals(DeletionBrake.IDLE))
                .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public DeletionBrake of(String owner) {
        return byOwner.getOrDefault(owner, DeletionBrake.IDLE);
    }

    /** These brakes, with those of some owners replaced. */
    public DeletionBrakes with(Map<String, DeletionBrake> replacements) {
        Map<String, DeletionBrake> next = new HashMap<>(byOwner);
        next.putAll(replacements);
        return replacements.isEmpty() ? this : new DeletionBrakes(next);
    }

    /** Drops the brakes of the teams that have nothing left to remember. */
    public DeletionBrakes withoutIdleTeams(long now) {
        return with(byOwner.keySet().stream()
                .filter(owner -> !owner.equals(ADMINS) && of(owner).isIdle(now))
                .collect(Collectors.toMap(team -> team, team -> DeletionBrake.IDLE)));
    }

    /** Whether any owner's brake is engaged. */
    public boolean isEngaged() {
        return byOwner.values().stream().anyMatch(DeletionBrake::isEngaged);
    }

    public SortedSet<String> engagedOwners() {
        return byOwner.keySet().stream()
                .filter(owner -> of(owner).isEngaged())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** How a message names an owner's brake. */
    public static String nameOf(String owner) {
        return owner.equals(ADMINS) ? "brake" : "brake of the team " + owner;
    }

    /** Why an owner's brake is engaged, and what the owner can do. */
    public String cause(String owner) {
        String who = owner.equals(ADMINS) ? "" : "have an admin ";
        return of(owner).cause() + "; undo the change, or " + who + "run `drover release`";
    }

    /** The message for an edge's status. Empty unless a brake holds a copy on this edge. */
    public Optional<String> explain(String edge) {
        List<String> owners = engagedOwners().stream()
                .filter(owner -> of(owner).held().edges().contains(edge))
                .toList();
        return owners.stream().findFirst().map(first -> {
            String message = "the " + nameOf(first) + " is engaged: " + cause(first);
            List<String> others = owners.subList(1, owners.size());
            return others.isEmpty()
                    ? message
                    : message + ". The brakes of these teams are engaged too: " + MessageText.firstFew(others);
        });
    }
}

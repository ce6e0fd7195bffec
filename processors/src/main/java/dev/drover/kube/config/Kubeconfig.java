package dev.drover.kube.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The cluster and user entries of one kubeconfig context.
 *
 * @param displayName what messages call the kubeconfig
 * @param namespace the context's namespace; empty if it names none
 */
record Kubeconfig(String displayName, Entry cluster, Entry user, String namespace) {
    /** The fields that name a file. For each, a field with the suffix "-data" can hold the content instead. */
    static final List<String> CLUSTER_FILES = List.of("certificate-authority");

    static final List<String> USER_FILES = List.of("client-certificate", "client-key");

    Kubeconfig(String displayName, Entry cluster, Entry user) {
        this(displayName, cluster, user, "");
    }

    /** A kubeconfig document or a part of it, and the file that its relative paths start from. */
    record Entry(JsonNode fields, Path file) {
        static Entry read(Path file) {
            String displayName = "the kubeconfig " + file;
            return new Entry(KubeconfigDocument.parse(KubeconfigDocument.read(file, displayName), displayName), file);
        }

        /** The field's text, which is empty if the field is missing. */
        String text(String field) {
            return fields.path(field).asText().strip();
        }

        Entry child(String field) {
            return new Entry(fields.path(field), file);
        }

        boolean has(String field) {
            return fields.path(field).isContainerNode() || !text(field).isEmpty();
        }

        /** kubectl reads YAML 1.1, which has several words for true. */
        boolean isTrue(String field) {
            return List.of("true", "yes", "y", "on").contains(text(field).toLowerCase(Locale.ROOT));
        }

        /** The fields of a cluster entry that say how to connect, with the types that kubectl expects. */
        ObjectNode connectionFields() {
            ObjectNode copy = fields.deepCopy();
            copy.retain("server", "certificate-authority-data", "proxy-url", "tls-server-name");
            Stream.of("insecure-skip-tls-verify", "disable-compression")
                    .filter(this::isTrue)
                    .forEach(flag -> copy.put(flag, true));
            return copy;
        }

        /** Whether the field's content comes from a file that can be read more than once, unlike a pipe. */
        boolean isInFile(String field) {
            return has(field) && !has(field + "-data") && Files.isRegularFile(path(field));
        }

        Path path(String field) {
            try {
                return file.toAbsolutePath().resolveSibling(text(field));
            } catch (InvalidPathException e) {
                throw new DroverException(field + " in the kubeconfig " + file + " is not a path; correct it");
            }
        }

        /** The content of the file that the field names. */
        byte[] content(String field) {
            return KubeconfigDocument.read(path(field), "the " + field + " file of the kubeconfig " + file);
        }

        private Entry inlined(List<String> references) {
            ObjectNode copy = fields.deepCopy();
            for (String field : references) {
                if (has(field) && !has(field + "-data")) {
                    copy.put(field + "-data", Base64.getEncoder().encodeToString(content(field)));
                }
                copy.remove(field);
            }
            return new Entry(copy, file);
        }

        @Override
        public String toString() {
            return "an entry of " + file;
        }
    }

    /** Selects a context as kubectl does: of several documents, the first that defines a name wins. */
    static Kubeconfig choose(String displayName, List<Entry> documents, Optional<String> wanted) {
        if (documents.stream().allMatch(each -> each.fields().path("contexts").isEmpty())) {
            throw new DroverException(displayName + " has no contexts; it must have clusters, users and contexts");
        }
        String name = wanted.or(() -> documents.stream()
                        .map(each -> each.text("current-context"))
                        .filter(each -> !each.isEmpty())
                        .findFirst())
                .orElseThrow(() -> new DroverException(
                        displayName + " has no current-context; set one with `kubectl config use-context`"));
        Entry context = find(documents, "context", name)
                .orElseThrow(() -> new DroverException(displayName + " has no context "
                        + (wanted.isPresent() ? "\"" + name + "\"" : "of the name that current-context gives")
                        + "; `kubectl config get-contexts` lists those it has"));
        Function<String, Entry> referenced = kind -> find(documents, kind, context.text(kind))
                .orElseThrow(() ->
                        new DroverException(displayName + " lacks the " + kind + " that its context names; add it"));
        Entry cluster = referenced.apply("cluster");
        Entry user = context.has("user") ? referenced.apply("user") : new Entry(Json.object(), context.file());
        return new Kubeconfig(displayName, cluster, user, context.text("namespace"));
    }

    private static Optional<Entry> find(List<Entry> documents, String kind, String name) {
        for (Entry document : documents) {
            for (JsonNode named : document.fields().path(kind + "s")) {
                if (named.path("name").asText().strip().equals(name)) {
                    JsonNode body = named.path(kind);
                    return Optional.of(new Entry(body.isObject() ? body : Json.object(), document.file()));
                }
            }
        }
        return Optional.empty();
    }

    /** A copy with the certificates and keys read in from their files. */
    Kubeconfig inlined() {
        return new Kubeconfig(displayName, cluster.inlined(CLUSTER_FILES), user.inlined(USER_FILES), namespace);
    }
}

package dev.drover;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.drover");

    /** Each package, and all that it may import. None may import a dialect. */
    private static final Map<String, String> IMPORTS = Map.ofEntries(
            Map.entry("model", ""),
            Map.entry("placement", "model"),
            Map.entry("render", "model"),
            Map.entry("plan", "model"),
            Map.entry("status", "model"),
            Map.entry("work", "model"),
            Map.entry("kube", "model"),
            Map.entry("web", "model"),
            Map.entry("store", "model placement plan status"),
            Map.entry("hub", "model placement plan status kube store"),
            Map.entry("edge", "model placement plan status kube store hub"),
            Map.entry("mailbox", "model plan status kube store hub edge"),
            Map.entry("agent", "model plan status kube store edge mailbox"),
            Map.entry("guest", "model render plan status kube store hub edge"),
            Map.entry("forecast", "model placement plan status kube store hub edge mailbox"),
            Map.entry(
                    "camel",
                    "model placement render plan status work kube store hub edge mailbox agent guest forecast"),
            Map.entry("api", "model placement status"),
            Map.entry("kubestellar", "model placement status"),
            Map.entry("kcp", "model placement status"));

    private static String[] packages(String names) {
        return Stream.of(names.strip().split(" "))
                .map(name -> "dev.drover." + name)
                .toArray(String[]::new);
    }

    @Test
    void everyPackageHasItsPlace() {
        classes()
                .should()
                .resideInAnyPackage(packages(String.join(" ", IMPORTS.keySet())))
                .check(SOURCE);
    }

    @Test
    void importsPointOneWay() {
        IMPORTS.forEach((name, allowed) -> {
            Set<String> forbidden = new HashSet<>(IMPORTS.keySet());
            forbidden.removeAll(List.of((name + " " + allowed).split(" ")));
            noClasses()
                    .that()
                    .resideInAnyPackage(packages(name))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(String.join(" ", forbidden)))
                    .check(SOURCE);
        });
    }

    @Test
    void decisionsDoNoInputOrOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(packages("model placement render plan status store api kubestellar kcp"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8.kubernetes..", "io.vertx..", "java.net..", "java.nio.file..", "org.slf4j..")
                .check(SOURCE);
    }

    @Test
    void onlyOnePackageKnowsCamel() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.drover.camel")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.camel..")
                .check(SOURCE);
    }

    @Test
    void noStateIsStatic() {
        fields().that().areStatic().should().beFinal().check(SOURCE);
    }
}

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.drover</groupId>
    <artifactId>drover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>drover-itest</artifactId>
  <description>Tests of the built jar against real API servers.</description>

  <properties>
    <!-- The tests mostly wait, so two JVMs, each with a fleet of its own, pay even on two cores. -->
    <it.forks>2</it.forks>
  </properties>

  <dependencies>
    <!-- Puts the jar's build before these tests, and brings the sandbox and the generic JSON client. -->
    <dependency>
      <groupId>dev.drover</groupId>
      <artifactId>drover-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Puts the archive and the trial image first. -->
    <dependency>
      <groupId>dev.drover</groupId>
      <artifactId>drover-deploy</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Puts the two examples' builds first, and takes none of their jars. -->
    <dependency>
      <groupId>dev.drover.examples</groupId>
      <artifactId>mirror</artifactId>
      <version>1</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.drover.examples</groupId>
      <artifactId>webhook</artifactId>
      <version>1</version>
      <type>pom</type>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- For KUBE_BACKEND=k3s. -->
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>k3s</artifactId>
      <version>1.21.4</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-remote-driver</artifactId>
      <version>4.53.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <!-- The archive of classes that the launcher would make. The tests start Drover over and over. -->
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>pre-integration-test</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <java classname="dev.drover.cli.CdsTrainingRun" fork="true" jvm="${java.home}/bin/java" newenvironment="true" failonerror="true" output="${project.build.directory}/cds-training.log">
                  <jvmarg line="-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"/>
                  <jvmarg value="-XX:ArchiveClassesAtExit=${project.build.directory}/drover.jsa"/>
                  <classpath location="${project.basedir}/../cli/target/drover.jar"/>
                </java>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <forkCount>${it.forks}</forkCount>
          <!-- The longest packages, compatibility and convergence, come early, so no fork is left alone with one. -->
          <runOrder>alphabetical</runOrder>
          <systemPropertyVariables>
            <project.version>${project.version}</project.version>
            <project.root>${project.basedir}/..</project.root>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

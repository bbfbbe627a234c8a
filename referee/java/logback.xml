<configuration>
  <appender name="stderr" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder><pattern>%level %msg%n</pattern></encoder>
  </appender>
  <!-- The SSTable tools expect to exit, and so leave their files open. -->
  <logger name="org.apache.cassandra.utils.concurrent.Ref" level="OFF"/>
  <root level="ERROR"><appender-ref ref="stderr"/></root>
</configuration>

"""The one stack: Cognito → Runtime → Gateway and Policy → Lambda → DynamoDB and Aura."""

import re
from pathlib import Path
from typing import Any

from aws_cdk import CfnOutput, Duration, RemovalPolicy, SecretValue, Stack
from aws_cdk import aws_bedrockagentcore as agentcore
from aws_cdk import aws_cognito as cognito
from aws_cdk import aws_dynamodb as dynamodb
from aws_cdk import aws_iam as iam
from aws_cdk import aws_lambda as lambda_
from aws_cdk import aws_s3_assets as assets
from aws_cdk import aws_secretsmanager as secrets
from constructs import Construct

from deploy.infra.bundles import PYTHON
from deploy.infra.cedar import cedar_policies
from deploy.infra.roles import agentcore_role, allow, expire_logs, lambda_role, log_group_arn
from deploy.service.contract import LAMBDA_SECONDS, TARGET, gateway_tools
from helpers.errors import CourseError
from helpers.fixes.graph.store import NEO4J_SETTINGS

NAME = "grounded_agents"
KEEP = RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE  # for what a mistaken `cdk destroy` must not take
# A model's id, perhaps after the area of a cross-region inference profile.
MODEL_ID = re.compile(r"(?:(global|us|us-gov|eu|apac|au|jp|ca)\.)?([a-z0-9-]+\.[\w.:-]+)")


class AssistantStack(Stack):
    def __init__(self, scope: Construct, id: str, runtime_zip: Path, lambda_zip: Path, model_id: str) -> None:
        super().__init__(scope, id, description="The Grounded Agents travel assistant")
        backups = dynamodb.PointInTimeRecoverySpecification(point_in_time_recovery_enabled=True)
        self.bookings = self._table(
            "Bookings", "pk", "sk", KEEP,
            time_to_live_attribute="expires", point_in_time_recovery_specification=backups,
        )  # fmt: skip
        self.rules = self._table("Rules", "agent", "name", RemovalPolicy.DESTROY)
        blank = dict.fromkeys(NEO4J_SETTINGS, SecretValue.unsafe_plain_text(""))  # deploy.seed fills it in
        self.secret = secrets.Secret(self, "Aura", secret_object_value=blank)
        self.users = cognito.UserPool(self, "Users", self_sign_up_enabled=False, removal_policy=KEEP)
        self.client = self.users.add_client(
            "Client",
            auth_flows=cognito.AuthFlow(user_password=True),
            disable_o_auth=True,
            prevent_user_existence_errors=True,
        )
        self.memory = agentcore.CfnMemory(self, "Memory", name=NAME, event_expiry_duration=365)
        self.role = agentcore_role(self, "RuntimeRole", "*")  # as AWS's own example has it
        self.gateway = self._gateway(self._tools(lambda_zip))
        runtime = self._runtime(runtime_zip, model_id)
        expire_logs(self, runtime.application_log_group.log_group_name)
        outputs = {
            "RuntimeArn": runtime.agent_runtime_arn,
            "UserPoolId": self.users.user_pool_id,
            "ClientId": self.client.user_pool_client_id,
            "BookingsTable": self.bookings.table_name,
            "RulesTable": self.rules.table_name,
            "GraphSecret": self.secret.secret_arn,
        }
        for name, value in outputs.items():
            CfnOutput(self, name, value=value)

    def _table(self, name: str, partition: str, sort: str, removal: RemovalPolicy, **more: Any) -> Any:
        return dynamodb.Table(
            self,
            name,
            partition_key=dynamodb.Attribute(name=partition, type=dynamodb.AttributeType.STRING),
            sort_key=dynamodb.Attribute(name=sort, type=dynamodb.AttributeType.STRING),
            billing_mode=dynamodb.BillingMode.PAY_PER_REQUEST,
            removal_policy=removal,
            **more,
        )

    def _tools(self, bundle: Path) -> lambda_.Function:
        role, log_group = lambda_role(self, "Tools")
        writing = "dynamodb:GetItem dynamodb:Query dynamodb:PutItem dynamodb:UpdateItem"
        allow(role, writing, self.bookings.table_arn)  # A transaction needs the rights of its steps.
        allow(role, "secretsmanager:GetSecretValue", self.secret.secret_arn)
        return lambda_.Function(
            self,
            "Tools",
            runtime=lambda_.Runtime(f"python{PYTHON}", lambda_.RuntimeFamily.PYTHON),
            architecture=lambda_.Architecture.ARM_64,
            code=lambda_.Code.from_asset(str(bundle)),
            handler="deploy.service.handler.handler",
            memory_size=1769,  # one whole core, for the imports at a cold start
            timeout=Duration.seconds(LAMBDA_SECONDS),
            role=role,
            log_group=log_group,
            environment={"BOOKINGS_TABLE": self.bookings.table_name, "GRAPH_SECRET": self.secret.secret_arn},
        )

    def _gateway(self, tools: lambda_.Function) -> agentcore.Gateway:
        engine = agentcore.PolicyEngine(self, "Policies", policy_engine_name=NAME)
        name = NAME.replace("_", "-")
        gateway = agentcore.Gateway(
            self,
            "Gateway",
            gateway_name=name,
            role=agentcore_role(self, "GatewayRole", f"gateway/{name}-*"),
            authorizer_configuration=agentcore.GatewayAuthorizer.using_aws_iam(),
            protocol_configuration=agentcore.McpProtocolConfiguration(
                search_type=agentcore.McpGatewaySearchType.SEMANTIC,
                supported_versions=[agentcore.MCPProtocolVersion.MCP_2025_06_18],
            ),
            policy_engine_configuration=agentcore.GatewayPolicyEngineConfig(
                policy_engine=engine, mode=agentcore.PolicyEngineMode.ENFORCE
            ),
        )
        definitions = [
            agentcore.ToolDefinition(
                name=tool["name"], description=tool["description"], input_schema=_schema(tool["inputSchema"])
            )
            for tool in gateway_tools()
        ]
        target = gateway.add_lambda_target(
            "Target",
            gateway_target_name=TARGET,
            lambda_function=tools,
            tool_schema=agentcore.ToolSchema.from_inline(definitions),
        )
        signer = f"arn:{self.partition}:sts::{self.account}:assumed-role/{self.role.role_name}"
        for subject, text in cedar_policies(gateway.gateway_arn, signer).items():
            statement = agentcore.PolicyStatement.from_cedar(text)
            policy = engine.add_policy(subject, policy_name=f"{NAME}_{subject}", statement=statement)
            policy.node.add_dependency(target)  # A policy is checked against the target's schemas.
        return gateway

    def _runtime(self, bundle: Path, model_id: str) -> agentcore.Runtime:
        self._allow_runtime(bundle, model_id)
        runtime = agentcore.Runtime(
            self,
            "Runtime",
            runtime_name=NAME,
            agent_runtime_artifact=agentcore.AgentRuntimeArtifact.from_code_asset(
                path=str(bundle),
                runtime=agentcore.AgentCoreRuntime.of(f"PYTHON_{PYTHON.replace('.', '_')}"),
                entrypoint=["main.py"],
            ),
            execution_role=self.role.without_policy_updates(),
            authorizer_configuration=agentcore.RuntimeAuthorizerConfiguration.using_cognito(
                self.users, [self.client]
            ),
            request_header_configuration=agentcore.RequestHeaderConfiguration(
                allowlisted_headers=["Authorization"]
            ),
            environment_variables={
                "HOST": "0.0.0.0",  # inside the session's own machine, as AgentCore requires
                "AWS_REGION": self.region,
                "MODEL": "bedrock",
                "MODEL_ID": model_id,
                "GATEWAY_URL": str(self.gateway.gateway_url),
                "BOOKINGS_TABLE": self.bookings.table_name,
                "RULES_TABLE": self.rules.table_name,
                "MEMORY_ID": self.memory.attr_memory_id,
                "TOKEN_ISSUER": self.users.user_pool_provider_url,
                "TOKEN_CLIENT": self.client.user_pool_client_id,
            },
        )
        runtime.node.add_dependency(self.role)
        return runtime

    def _allow_runtime(self, bundle: Path, model_id: str) -> None:
        """It reads bookings for the fixes' sake. Only the Lambda function can change one."""
        role: iam.Role = self.role
        if not (model := MODEL_ID.fullmatch(model_id)):
            raise CourseError(f"{model_id!r} is not the id of a Bedrock model or of an inference profile.")
        region = "*" if model[1] else self.region  # A profile sends requests to other regions.
        models = [f"arn:{self.partition}:bedrock:{region}::foundation-model/{model[2]}"]
        if model[1]:
            models.append(self.format_arn(service="bedrock", resource=f"inference-profile/{model_id}"))
        allow(role, "bedrock:InvokeModel bedrock:InvokeModelWithResponseStream", *models)
        allow(role, "bedrock-agentcore:InvokeGateway", self.gateway.gateway_arn)
        events = "bedrock-agentcore:CreateEvent bedrock-agentcore:ListEvents bedrock-agentcore:DeleteEvent"
        allow(role, events, self.memory.attr_memory_arn)
        allow(role, "dynamodb:GetItem dynamodb:Query", self.bookings.table_arn)
        allow(role, "dynamodb:Query", self.rules.table_arn)
        code = assets.Asset(self, "RuntimeCode", path=str(bundle))
        allow(role, "s3:GetObject", code.bucket.arn_for_objects(code.s3_object_key))
        logging = "logs:CreateLogGroup logs:DescribeLogStreams logs:CreateLogStream logs:PutLogEvents"
        allow(role, logging, log_group_arn(self, f"/aws/bedrock-agentcore/runtimes/{NAME}-*"))
        allow(role, "logs:DescribeLogGroups", log_group_arn(self, "*"))  # AWS has no narrower form.
        directory = self.format_arn(
            service="bedrock-agentcore", resource="workload-identity-directory/default"
        )
        own_identity = f"{directory}/workload-identity/{NAME}-*"
        allow(role, "bedrock-agentcore:GetWorkloadAccessTokenForJWT", directory, own_identity)


def _schema(schema: dict[str, Any]) -> agentcore.SchemaDefinition:
    return agentcore.SchemaDefinition(
        type=agentcore.SchemaDefinitionType.of(schema["type"]),
        description=schema.get("description"),
        properties={name: _schema(field) for name, field in schema.get("properties", {}).items()} or None,
        items=_schema(schema["items"]) if "items" in schema else None,
        required=schema.get("required"),
    )

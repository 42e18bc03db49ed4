import django.db.models.deletion
import pgtrigger.compiler
import pgtrigger.migrations
from django.db import migrations, models

import workbench.projects.scoping


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("cost", "Cost"),
                            ("owed", "Owed"),
                            ("sending", "Sending"),
                            ("paid", "Paid"),
                        ],
                        max_length=10,
                    ),
                ),
                ("currency", models.CharField(max_length=3)),
                (
                    "fund",
                    models.BigIntegerField(
                        default=0, help_text="For a cost: the campaign that bears it, or 0."
                    ),
                ),
                (
                    "balance",
                    models.BigIntegerField(
                        default=0, help_text="The sum of its entries, kept by the database."
                    ),
                ),
                (
                    "person",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.person",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("currency", models.CharField(help_text="The usual one.", max_length=3)),
                (
                    "days_to_review",
                    models.PositiveSmallIntegerField(help_text="After which unreviewed work is paid."),
                ),
                (
                    "floors",
                    models.JSONField(default=dict, help_text="The least fair pay for an hour, by currency."),
                ),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "policies",
            },
        ),
        migrations.CreateModel(
            name="Transaction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Names what it is for, so that it is made only once.", max_length=60
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("work", "Accepted work"),
                            ("unreviewed", "Work paid without review"),
                            ("review", "Reviewing"),
                            ("bonus", "Bonus"),
                            ("hourly", "Work by the hour"),
                            ("correction", "Correction"),
                            ("advance", "Advance"),
                            ("payout", "Payment being sent"),
                            ("paid", "Payment made"),
                            ("failed", "Payment not made, so owed again"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "subject",
                    models.BigIntegerField(help_text="The assignment or payout that it is for.", null=True),
                ),
                ("fund", models.BigIntegerField(default=0)),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.person",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Reason",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=300)),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "transaction",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reason",
                        to="pay.transaction",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", models.BigIntegerField()),
                (
                    "account",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="pay.account",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        default=workbench.projects.scoping.current_project,
                        editable=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="projects.project",
                    ),
                ),
                (
                    "transaction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="pay.transaction",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(condition=models.Q(("kind", "cost")), fields=["fund"], name="costs"),
        ),
        migrations.AddConstraint(
            model_name="account",
            constraint=models.UniqueConstraint(
                fields=("person", "currency", "kind", "fund"), name="one_account_each"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="account",
            trigger=pgtrigger.compiler.Trigger(
                name="moved_by_entries",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    condition="WHEN (pg_trigger_depth() = 0)",
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update rows from % table', TG_TABLE_NAME;",
                    hash="56941c3ba84d5cbbf07171c6b5421502f56d9166",
                    operation="UPDATE",
                    pgid="pgtrigger_moved_by_entries_b84e4",
                    table="pay_account",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddConstraint(
            model_name="policy",
            constraint=models.UniqueConstraint(fields=("project",), name="one_policy"),
        ),
        migrations.AddConstraint(
            model_name="transaction",
            constraint=models.UniqueConstraint(fields=("key", "project"), name="one_transaction_a_key"),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="b33dbd5c05af573dd66711b1155538bb458669f9",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_2f188",
                    table="pay_transaction",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="transaction",
            trigger=pgtrigger.compiler.Trigger(
                name="never_emptied",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'The ledger is never emptied.';",
                    hash="b9ac9176e8e5d5f3acd758dfab3905f383bb9b89",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_never_emptied_3b0d5",
                    table="pay_transaction",
                    when="BEFORE",
                ),
            ),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["account", "id"], include=("amount",), name="statement"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount", 0), _negated=True), name="entry_moves_money"
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="append_only",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'pgtrigger: Cannot update or delete rows from % table', TG_TABLE_NAME;",
                    hash="3e03c653315762915e6d04668cd3e1920f9161ea",
                    operation="UPDATE OR DELETE",
                    pgid="pgtrigger_append_only_8679a",
                    table="pay_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="never_emptied",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    func="RAISE EXCEPTION 'The ledger is never emptied.';",
                    hash="a42fb3f97a3870e4bfe30719df7ef416ce77f475",
                    level="STATEMENT",
                    operation="TRUNCATE",
                    pgid="pgtrigger_never_emptied_ba578",
                    table="pay_entry",
                    when="BEFORE",
                ),
            ),
        ),
        pgtrigger.migrations.AddTrigger(
            model_name="entry",
            trigger=pgtrigger.compiler.Trigger(
                name="balanced",
                sql=pgtrigger.compiler.UpsertTriggerSql(
                    declare="DECLARE moved record; scans text := current_setting('enable_seqscan');",
                    func="\n    PERFORM set_config('enable_seqscan', 'off', true);\n    IF EXISTS (\n        SELECT FROM added, LATERAL (SELECT * FROM pay_account WHERE id = added.account_id OFFSET 0) account\n        GROUP BY added.transaction_id, account.project_id, account.currency\n        HAVING sum(added.amount) <> 0\n    ) THEN\n        RAISE EXCEPTION 'The entries of a transaction must add up to zero in each currency.'\n            USING ERRCODE = 'check_violation';\n    END IF;\n    IF EXISTS (\n        SELECT FROM added GROUP BY transaction_id\n        HAVING count(*) <> (SELECT count(*) FROM pay_entry WHERE transaction_id = added.transaction_id)\n    ) THEN\n        RAISE EXCEPTION 'A transaction that has its entries takes no more.' USING ERRCODE = 'check_violation';\n    END IF;\n    FOR moved IN SELECT account_id, sum(amount) AS amount FROM added GROUP BY account_id LOOP\n        UPDATE pay_account SET balance = balance + moved.amount WHERE id = moved.account_id;\n    END LOOP;\n    PERFORM set_config('enable_seqscan', scans, true);\n    RETURN NULL;\n",
                    hash="36c08304fcabb7b9ce55bfbc2f0ec9eb6e098dc7",
                    level="STATEMENT",
                    operation="INSERT",
                    pgid="pgtrigger_balanced_06acd",
                    referencing="REFERENCING NEW TABLE AS added ",
                    table="pay_entry",
                    when="AFTER",
                ),
            ),
        ),
    ]
